-- The server messages in a journal, each with what it says.
CREATE TABLE told AS
FROM ({announced}) JOIN (
    SELECT unnest(from_json($messages, '[{{"text": "VARCHAR", "type": "VARCHAR", "player": "VARCHAR", "cause": "VARCHAR",
                                          "name": "VARCHAR", "split": "VARCHAR", "command": "VARCHAR"}}]'), recursive := true)
) USING (text)
