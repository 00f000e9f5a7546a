<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>workbook</groupId>
    <artifactId>workbook</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>cli</artifactId>

  <dependencies>
    <dependency>
      <groupId>workbook</groupId>
      <artifactId>kit</artifactId>
    </dependency>
    <dependency>
      <groupId>workbook</groupId>
      <artifactId>testkit</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
    <dependency>
      <groupId>tools.jackson.dataformat</groupId>
      <artifactId>jackson-dataformat-toml</artifactId>
    </dependency>
  </dependencies>
</project>
