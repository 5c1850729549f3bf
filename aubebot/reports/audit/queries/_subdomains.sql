SELECT name FROM hosts, (SELECT '.' || (%(hosts)s::text[])[1] AS suffix) site
WHERE right(name, length(suffix)) = suffix AND name <> ALL(%(hosts)s::text[]) ORDER BY name LIMIT 10
