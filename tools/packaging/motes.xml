<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-motes">
    <comment>motes snapshot</comment>
    <icon name="motes"/>
    <magic><match type="string" offset="0" value="\x89MOTES\r\n"/></magic>
    <glob pattern="*.motes"/>
  </mime-type>
</mime-info>
