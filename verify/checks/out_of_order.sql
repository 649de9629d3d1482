-- Records of play that stand out of time order. Chat and logs of other kinds may honestly be written late.
WITH play AS (
    SELECT file, line FROM steps WHERE result_line IS DISTINCT FROM line
    UNION ALL SELECT file, line FROM results
    UNION ALL SELECT file, line FROM samples
    UNION ALL SELECT file, line FROM turns
    UNION ALL SELECT file, line FROM milestones WHERE name IN ('enter_nether', 'leave_nether', 'kill_dragon', 'credits')
)
SELECT file, line, t,
       format('A {} record stands {:.1f} s out of time order', type, seconds) AS message
FROM clock_faults SEMI JOIN play USING (file, line)
WHERE kind IN ('late', 'early') AND seconds > $limit
