"""aubebot rename"""

import click

from aubebot.cli._shared import current_policy, open_database


@click.command()
def command() -> None:
    """Rename this installation's robot to the policy's token, and keep its record.

    Write the new identity in the policy first. Sources, items, exclusions, pauses and the ledger
    stay, and the audit judges each past request by the policy that it was made under.
    """
    from aubebot.collector.renaming import rename
    from aubebot.store import identity

    policy, db = current_policy(), open_database()
    old = identity.token(db)
    if old is None:
        click.echo(f"The robot has not run yet. Its first run will name it {policy.token}.")
        return
    if old == policy.token:
        click.echo(f"The robot is already {old}. For another name, change the policy's identity.")
        return
    naming = rename(db, old, policy.token)
    click.echo(f"Renamed {old} to {policy.token}. It now knocks as: {policy.user_agent}")
    click.echo(f"Publish its page at {policy.info_url} before the next run: aubebot policy page")
    if naming:
        click.echo(
            f"These files have rules for {old}, which do not bind {policy.token}. "
            "If one keeps the robot out, exclude its site: aubebot exclude DOMAIN"
        )
        click.echo("\n".join(f"  {url}" for url in naming))
