"""Running the site check, and letting days go by between runs."""

_TIMES = {
    "sites": ["checked_at"],
    "site_answers": ["asked_at"],
    "site_failures": ["failed_at"],
    "site_closures": ["closed_at", "lifted_at"],
    "site_rankings": ["taken_at"],
    "requests": ["started_at", "finished_at"],
    "runs": ["started_at", "finished_at"],
    "hosts": ["last_end", "paused_until"],
}


def check(robot):
    return robot.crawl(spider="sites")


def check_after(robot, *spans):
    for span in spans:
        let_pass(robot, span)
        check(robot)


def let_pass(robot, span):
    for table, columns in _TIMES.items():
        for column in columns:
            robot.sql(f"UPDATE {table} SET {column} = {column} - %s::interval", span)


def found(robot, *columns):
    return [
        tuple(row) for row in robot.sql(f"SELECT {', '.join(columns)} FROM sites ORDER BY rank")
    ]


def top(robot, *fields):
    return [tuple(place[field] for field in fields) for place in robot.json("sites", "top")]


def breaches(robot):
    """Each breach of the last two months, as its promise and address."""
    findings = robot.json("audit", "--since", "60d", code=None)
    return [(one["promise"], breach["url"]) for one in findings for breach in one["breaches"]]
