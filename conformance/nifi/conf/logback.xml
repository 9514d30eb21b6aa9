<configuration>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <encoder><pattern>%date %level %logger{30} %msg%n</pattern></encoder>
  </appender>
  <logger name="org.apache.nifi.NiFi" level="INFO"/>
  <logger name="org.apache.nifi.runtime" level="INFO"/>
  <root level="WARN"><appender-ref ref="console"/></root>
</configuration>
