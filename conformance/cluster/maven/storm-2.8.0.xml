<?xml version="1.0" encoding="UTF-8"?>
<!-- Storm's daemons. Flux is copied as a bare jar, since its parent POM does not resolve, which newer plugins insist on reading. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>io.github.ffgen.test</groupId>
  <artifactId>storm-2.8.0</artifactId>
  <version>0</version>
  <packaging>pom</packaging>
  <dependencies>
    <dependency><groupId>org.apache.storm</groupId><artifactId>storm-server</artifactId><version>2.8.0</version></dependency>
  </dependencies>
  <build><plugins><plugin>
    <artifactId>maven-dependency-plugin</artifactId>
    <version>2.8</version>
    <executions>
      <execution>
        <id>storm-2.8.0</id><phase>package</phase><goals><goal>copy-dependencies</goal></goals>
        <configuration><includeScope>runtime</includeScope><outputDirectory>lib</outputDirectory></configuration>
      </execution>
      <execution>
        <id>flux</id><phase>package</phase><goals><goal>copy</goal></goals>
        <configuration>
          <artifactItems><artifactItem><groupId>org.apache.storm</groupId><artifactId>flux-core</artifactId><version>2.8.0</version></artifactItem></artifactItems>
          <outputDirectory>flux</outputDirectory>
        </configuration>
      </execution>
    </executions>
  </plugin></plugins></build>
</project>
