"""What the browser shows of a page: waiting for it, picturing it, and freezing its DOM.

`scripts/probe.js` runs among the page's own scripts. The others run out of their reach, and
`Frame.call` calls their functions.
"""
