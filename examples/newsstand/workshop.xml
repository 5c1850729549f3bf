<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom" xml:lang="en">
  <title>The Workshop Letter (an invented paper)</title>
  <id>urn:example:workshop</id>
  <updated>2026-03-10T09:00:00Z</updated>
  <entry>
    <title>Estuary turbine powers 1,200 homes through its first winter</title>
    <id>urn:example:workshop:1</id>
    <link href="/articles/turbine.html"/>
    <updated>2026-03-10T09:00:00Z</updated>
    <summary>The tidal machine ran from November to March without a stop.</summary>
    <content type="html">&lt;p&gt;The tidal turbine moored in the estuary has come through its first
      winter without an unplanned stop. Its operator says that it supplied as much electricity as
      1,200 homes use, a little more than the builders had forecast.&lt;/p&gt;&lt;p&gt;Divers who
      inspected the blades in February found less fouling than on the test rig, which they put down
      to the strength of the current. The next inspection has been moved from June to
      September.&lt;/p&gt;&lt;p&gt;The fishing cooperative, which opposed the project at first, now
      sits on the committee that reviews the underwater camera's recordings. A second turbine will
      be ordered if the summer's figures are as good as the winter's.&lt;/p&gt;</content>
  </entry>
</feed>
