<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>workbook</groupId>
    <artifactId>workbook</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <!-- The instructor's copy with the command already built, as solutions/target/workbook-VERSION.zip. -->
  <artifactId>archive</artifactId>
  <packaging>pom</packaging>

  <dependencies>
    <dependency>
      <groupId>workbook</groupId>
      <artifactId>cli</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-assembly-plugin</artifactId>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>single</goal>
            </goals>
            <configuration>
              <descriptors>assembly.xml</descriptors>
              <outputDirectory>${project.basedir}/../../solutions/target</outputDirectory>
              <finalName>workbook-${project.version}</finalName>
              <appendAssemblyId>false</appendAssemblyId>
              <attach>false</attach>
              <recompressZippedFiles>false</recompressZippedFiles>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
