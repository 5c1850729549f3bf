"""Sites with host names."""


def named(robot, web, *names):
    sites = [web.site() for _ in names]
    robot.resolve({name: site.host for name, site in zip(names, sites, strict=True)})
    for name, site in zip(names, sites, strict=True):
        site.url = lambda path="/", name=name, site=site: f"http://{name}:{site.port}{path}"
    return sites
