SELECT
    (SELECT coalesce(list(DISTINCT kind), []) FROM marks) AS marks,
    (SELECT count(DISTINCT actor) FROM steps) AS acting,
    (SELECT count(*) FROM marks WHERE kind = 'server' AND name = 'started') AS server_starts,
    EXISTS (FROM steps WHERE tier IS NOT NULL) AS tiers,
    EXISTS (FROM deaths) AS deaths,
    EXISTS (FROM chat WHERE channel IS DISTINCT FROM 'server') AS chat,
    EXISTS (FROM programs) AS programs,
    EXISTS (FROM dragon) AS dragon,
    EXISTS (FROM milestones) AS milestones,
    EXISTS (FROM model_calls WHERE coalesce(input_tokens, output_tokens, cost_usd) IS NOT NULL) AS usage
