SELECT DISTINCT policy->>'user_agent' AS user_agent, policy->>'operator' AS operator,
       policy->>'contact' AS contact
FROM policies WHERE id IN (SELECT DISTINCT policy_id FROM audited) ORDER BY 1, 2, 3
