-- Records stamped before, or equal in every byte to, the one before them in their lane.
SELECT place, lane, id, us, before, before_place, before_id, digest
FROM (SELECT *, lag(us) OVER () AS before, lag(place) OVER () AS before_place, lag(lane) OVER () AS before_lane,
             lag(id) OVER () AS before_id, lag(digest) OVER () AS before_digest
      FROM track)
WHERE lane = before_lane AND (us < before OR digest = before_digest)
