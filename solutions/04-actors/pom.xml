<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>workbook.solutions</groupId>
    <artifactId>solutions</artifactId>
    <version>0.1.0</version>
    <relativePath>../pom.xml</relativePath>
  </parent>
  <artifactId>04-actors</artifactId>

  <dependencies>
    <dependency>
      <groupId>workbook.solutions</groupId>
      <artifactId>01-function-calls</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
