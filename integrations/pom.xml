<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>workbook</groupId>
    <artifactId>workbook</artifactId>
    <version>0.1.0</version>
    <relativePath>../pom.xml</relativePath>
  </parent>

  <!--
    The real systems. mvn -f solutions -Ppeers test builds these projects on the reference. Without that profile
    each depends on its libraries alone, which is how the workbook command fetches them.
  -->
  <groupId>workbook.integrations</groupId>
  <artifactId>integrations</artifactId>
  <packaging>pom</packaging>

  <modules>
    <module>hadoop</module>
    <module>pekko</module>
    <module>zookeeper</module>
    <module>spark</module>
    <module>benchmarks</module>
  </modules>

  <properties>
    <hadoop.version>3.5.0</hadoop.version>
    <pekko.version>1.7.1</pekko.version>
    <curator.version>5.9.0</curator.version>
    <spark.version>4.3.0</spark.version>
    <jmh.version>1.37</jmh.version>
    <skipTests>false</skipTests>
  </properties>

  <profiles>
    <profile>
      <id>peers</id>
      <dependencies>
        <dependency>
          <groupId>workbook.solutions</groupId>
          <artifactId>05-master-worker</artifactId>
          <version>${project.version}</version>
          <scope>provided</scope>
        </dependency>
        <dependency>
          <groupId>workbook</groupId>
          <artifactId>testkit</artifactId>
          <scope>test</scope>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
