<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>workbook.solutions</groupId>
    <artifactId>solutions</artifactId>
    <version>0.1.0</version>
    <relativePath>../pom.xml</relativePath>
  </parent>
  <artifactId>05-master-worker</artifactId>

  <dependencies>
    <dependency>
      <groupId>workbook</groupId>
      <artifactId>dashboard</artifactId>
    </dependency>
    <dependency>
      <groupId>workbook.solutions</groupId>
      <artifactId>03-state-machine</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>workbook.solutions</groupId>
      <artifactId>04-actors</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
