WITH reached AS (
    SELECT id, run_id, source_id, url, host, trusted_networks,
           CASE WHEN address << '::ffff:0:0/96' OR address << '64:ff9b::/96'
                THEN '0.0.0.0'::inet + (address - network(set_masklen(address, 96)))
                ELSE address END AS address
    FROM audited WHERE sent OFFSET 0
)
SELECT id, NULL AS value,
       CASE WHEN NOT (starts_with(url, 'https://') OR starts_with(url, 'http://'))
            THEN 'it is neither http nor https'
            WHEN address IS NULL OR address <<= ANY(trusted_networks) THEN NULL
            WHEN address << '127.0.0.0/8' OR address = '::1'
            THEN CASE WHEN (host <> 'localhost' AND host !~ '^[0-9.]+$|:')
                        OR EXISTS (SELECT FROM sources WHERE id = reached.source_id
                                      AND split_part(typed_url, '/', 3)
                                          IS DISTINCT FROM split_part(reached.url, '/', 3)
                                      AND (edited_at > (SELECT started_at FROM runs
                                                        WHERE id = reached.run_id)) IS NOT TRUE)
                      THEN 'it reached ' || host(address) || ', which the operator had not typed'
                 END
            WHEN CASE family(address)
                 WHEN 4 THEN address <<= ANY('{0.0.0.0/8, 10.0.0.0/8, 100.64.0.0/10, 169.254.0.0/16,
                     172.16.0.0/12, 192.0.0.0/24, 192.0.2.0/24, 192.88.99.0/24, 192.168.0.0/16,
                     198.18.0.0/15, 198.51.100.0/24, 203.0.113.0/24, 224.0.0.0/3}'::inet[])
                 ELSE NOT address << '2000::/3'
                      OR address <<= ANY('{2001::/32, 2001:db8::/32, 2002::/16}'::inet[]) END
            THEN 'it reached ' || host(address) || ', which is not a public address'
       END AS breach
FROM reached
