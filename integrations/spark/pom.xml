<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>workbook.integrations</groupId>
    <artifactId>integrations</artifactId>
    <version>0.1.0</version>
  </parent>

  <!-- Spark for the benchmarks and for programs that run on it, on a separate class path. -->
  <artifactId>spark</artifactId>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- Suppresses the JDK's warning when Hadoop loads its native library. -->
          <argLine>${argLine} --enable-native-access=ALL-UNNAMED</argLine>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <dependencies>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-core_2.13</artifactId>
      <version>${spark.version}</version>
    </dependency>
  </dependencies>
</project>
