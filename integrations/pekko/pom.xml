<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>workbook.integrations</groupId>
    <artifactId>integrations</artifactId>
    <version>0.1.0</version>
  </parent>

  <!-- The actor engine that runs module 05 on Apache Pekko. -->
  <artifactId>pekko</artifactId>

  <dependencies>
    <dependency>
      <groupId>org.apache.pekko</groupId>
      <artifactId>pekko-remote_2.13</artifactId>
      <version>${pekko.version}</version>
    </dependency>
    <dependency>
      <!-- The JDK can verify certificates but cannot create them, and it has no Argon2. -->
      <groupId>org.bouncycastle</groupId>
      <artifactId>bcpkix-jdk18on</artifactId>
      <version>1.87</version>
    </dependency>
  </dependencies>

  <profiles>
    <profile>
      <id>peers</id>
      <dependencies>
        <dependency>
          <groupId>workbook.solutions</groupId>
          <artifactId>04-actors</artifactId>
          <version>${project.version}</version>
          <type>test-jar</type>
          <scope>test</scope>
        </dependency>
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
