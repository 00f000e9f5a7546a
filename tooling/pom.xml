<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>workbook</groupId>
    <artifactId>workbook</artifactId>
    <version>0.1.0</version>
    <relativePath>../pom.xml</relativePath>
  </parent>

  <!-- The projects that the launchers build. It needs neither solutions/ nor the student's files. -->
  <artifactId>tooling</artifactId>
  <packaging>pom</packaging>

  <modules>
    <module>kit</module>
    <module>dashboard</module>
    <module>testkit</module>
    <module>cli</module>
  </modules>
</project>
