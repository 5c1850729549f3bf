<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0">
  <channel>
    <title>La Gazette de l'Estuaire (journal inventé)</title>
    <language>fr</language>
    <item>
      <title>L'hydrolienne de l'estuaire alimente 1 200 foyers</title>
      <link>/articles/hydrolienne.html?utm_source=rss</link>
      <pubDate>Tue, 10 Mar 2026 08:30:00 +0100</pubDate>
      <description>Un premier hiver sans panne pour la turbine immergée.</description>
    </item>
    <item>
      <title>Enquête : ce que coûte vraiment le réseau de chaleur</title>
      <link>/articles/abonnes.html</link>
      <pubDate>Tue, 10 Mar 2026 07:00:00 +0100</pubDate>
      <description>Nous avons épluché dix ans de factures.</description>
    </item>
    <item>
      <title>Il y a cent ans, le premier bac électrique</title>
      <link>/articles/archives.html</link>
      <pubDate>Mon, 09 Mar 2026 18:00:00 +0100</pubDate>
      <description>Retour sur une traversée oubliée.</description>
    </item>
  </channel>
</rss>
