<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>workbook</groupId>
    <artifactId>workbook</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>kit</artifactId>

  <dependencies>
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
    </dependency>
    <dependency>
      <groupId>org.jctools</groupId>
      <artifactId>jctools-core</artifactId>
    </dependency>
    <dependency>
      <groupId>io.netty</groupId>
      <artifactId>netty-codec-base</artifactId>
    </dependency>
    <dependency>
      <groupId>io.netty</groupId>
      <artifactId>netty-handler</artifactId>
    </dependency>
    <dependency>
      <groupId>tools.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
    </dependency>
    <dependency>
      <groupId>tools.jackson.dataformat</groupId>
      <artifactId>jackson-dataformat-cbor</artifactId>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.awaitility</groupId>
      <artifactId>awaitility</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.jetbrains.lincheck</groupId>
      <artifactId>lincheck</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <testSourceDirectory>${tooling.tests}</testSourceDirectory>
  </build>

  <profiles>
    <profile>
      <!--
        A hand-out holds none of the student's files, and the workbook command creates them. The kit calls it because
        every module depends on the kit, and because Eclipse runs no plugin in a project whose packaging is pom.
      -->
      <id>handout</id>
      <activation>
        <file>
          <exists>../handout</exists>
        </file>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-antrun-plugin</artifactId>
            <executions>
              <execution>
                <?m2e execute onConfiguration?>
                <id>deliver-starters</id>
                <phase>initialize</phase>
                <goals>
                  <goal>run</goal>
                </goals>
                <configuration>
                  <target>
                    <!-- Maven may run on an IDE's own older runtime. The launcher then searches for a JDK itself. -->
                    <property environment="environment"/>
                    <condition property="launcher.jdk" value="${java.home}" else="${environment.JAVA_HOME}">
                      <javaversion atleast="${maven.compiler.release}"/>
                    </condition>
                    <presetdef name="launcher">
                      <exec dir="../.." failonerror="true">
                        <env key="JAVA_HOME" value="${launcher.jdk}"/>
                      </exec>
                    </presetdef>
                    <launcher osfamily="unix" executable="sh">
                      <arg line="workbook init"/>
                    </launcher>
                    <launcher osfamily="windows" executable="cmd">
                      <arg line="/c .\workbook.cmd init"/>
                    </launcher>
                  </target>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
