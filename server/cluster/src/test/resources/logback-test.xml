<configuration>
  <!-- The simulation adds its own appender, and shows what was logged when a seed fails. -->
  <root level="OFF"/>
  <logger name="dev.weir" level="INFO"/>
</configuration>
