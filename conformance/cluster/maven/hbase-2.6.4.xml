<?xml version="1.0" encoding="UTF-8"?>
<!-- A standalone HBase: master, region server and ZooKeeper. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>io.github.ffgen.test</groupId>
  <artifactId>hbase-2.6.4</artifactId>
  <version>0</version>
  <packaging>pom</packaging>
  <dependencies>
    <dependency><groupId>org.apache.hbase</groupId><artifactId>hbase-server</artifactId><version>2.6.4-hadoop3</version></dependency>
  </dependencies>
  <build><plugins><plugin>
    <artifactId>maven-dependency-plugin</artifactId>
    <version>3.8.1</version>
    <executions>
      <execution>
        <id>hbase-2.6.4</id><phase>package</phase><goals><goal>copy-dependencies</goal></goals>
        <configuration><includeScope>runtime</includeScope><outputDirectory>lib</outputDirectory></configuration>
      </execution>
    </executions>
  </plugin></plugins></build>
</project>
