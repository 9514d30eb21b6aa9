<?xml version="1.0" encoding="UTF-8"?>
<!-- The client that storm-asynchbase is built on, as a peer in benchmarks. ZooKeeper would bring a second, older Netty. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>io.github.ffgen.test</groupId>
  <artifactId>asynchbase-1.8.2</artifactId>
  <version>0</version>
  <packaging>pom</packaging>
  <dependencies>
    <dependency>
      <groupId>org.hbase</groupId><artifactId>asynchbase</artifactId><version>1.8.2</version>
      <exclusions><exclusion><groupId>org.jboss.netty</groupId><artifactId>netty</artifactId></exclusion></exclusions>
    </dependency>
  </dependencies>
  <build><plugins><plugin>
    <artifactId>maven-dependency-plugin</artifactId>
    <version>3.8.1</version>
    <executions>
      <execution>
        <id>asynchbase-1.8.2</id><phase>package</phase><goals><goal>copy-dependencies</goal></goals>
        <configuration><includeScope>runtime</includeScope><outputDirectory>lib</outputDirectory></configuration>
      </execution>
    </executions>
  </plugin></plugins></build>
</project>
