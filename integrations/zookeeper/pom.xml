<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>workbook.integrations</groupId>
    <artifactId>integrations</artifactId>
    <version>0.1.0</version>
  </parent>

  <!-- Leader election and the recovery store, in ZooKeeper. -->
  <artifactId>zookeeper</artifactId>

  <dependencies>
    <dependency>
      <groupId>org.apache.curator</groupId>
      <artifactId>curator-recipes</artifactId>
      <version>${curator.version}</version>
    </dependency>
    <!-- The embedded server, which the demo needs too. -->
    <dependency>
      <groupId>org.apache.curator</groupId>
      <artifactId>curator-test</artifactId>
      <version>${curator.version}</version>
    </dependency>
    <!-- Disables library logging. The master logs the relevant events itself. -->
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <scope>runtime</scope>
    </dependency>
  </dependencies>

  <profiles>
    <profile>
      <id>peers</id>
      <dependencies>
        <dependency>
          <groupId>workbook.solutions</groupId>
          <artifactId>05-master-worker</artifactId>
          <version>${project.version}</version>
          <type>test-jar</type>
          <scope>test</scope>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
