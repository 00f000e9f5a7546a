<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>workbook</groupId>
    <artifactId>workbook</artifactId>
    <version>0.1.0</version>
    <relativePath>../pom.xml</relativePath>
  </parent>

  <!-- The instructor's build: each module's reference, provided code and tests, and the tooling. -->
  <groupId>workbook.solutions</groupId>
  <artifactId>solutions</artifactId>
  <packaging>pom</packaging>

  <modules>
    <module>../tooling/kit</module>
    <module>../tooling/dashboard</module>
    <module>../tooling/testkit</module>
    <module>01-function-calls</module>
    <module>02-async-dispatcher</module>
    <module>03-state-machine</module>
    <module>04-actors</module>
    <module>05-master-worker</module>
    <module>../tooling/cli</module>
    <module>../tooling/archive</module>
  </modules>

  <properties>
    <module.folder>${project.basedir}/../../${project.artifactId}</module.folder>
  </properties>

  <dependencies>
    <dependency>
      <groupId>workbook</groupId>
      <artifactId>kit</artifactId>
    </dependency>
    <dependency>
      <groupId>workbook</groupId>
      <artifactId>testkit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <resource>
        <directory>${module.folder}/src/provided/resources</directory>
      </resource>
    </resources>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>build-helper-maven-plugin</artifactId>
        <executions>
          <execution>
            <id>provided-code</id>
            <goals>
              <goal>add-source</goal>
            </goals>
            <configuration>
              <sources>
                <source>${module.folder}/src/provided/java</source>
                <source>${module.folder}/src/demo/java</source>
              </sources>
            </configuration>
          </execution>
          <execution>
            <!-- A solution's own src/test/java adds the tests of the provided code, which students need not run. -->
            <id>exercise-tests</id>
            <goals>
              <goal>add-test-source</goal>
            </goals>
            <configuration>
              <sources>
                <source>${module.folder}/src/test/java</source>
              </sources>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <!-- mvn -f solutions -Ppeers test: the reference against Hadoop, Pekko and ZooKeeper. -->
      <id>peers</id>
      <modules>
        <module>../integrations</module>
      </modules>
      <build>
        <plugins>
          <plugin>
            <!-- The integrations run the modules' contract tests. -->
            <artifactId>maven-jar-plugin</artifactId>
            <executions>
              <execution>
                <goals>
                  <goal>test-jar</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
    <profile>
      <!-- mvn -f solutions -Pmutation test-compile: PIT on the reference files. See docs/testing.md. -->
      <id>mutation</id>
      <properties>
        <!-- The reference files to mutate, as Ant patterns: -Dmutate=**/SlotPool.java -->
        <mutate>**/*.java</mutate>
      </properties>
      <build>
        <plugins>
          <plugin>
            <!-- Reference and provided classes share packages and an output directory, so select by source file. -->
            <artifactId>maven-antrun-plugin</artifactId>
            <executions>
              <execution>
                <id>list-classes</id>
                <phase>test-compile</phase>
                <goals>
                  <goal>run</goal>
                </goals>
                <configuration>
                  <exportAntProperties>true</exportAntProperties>
                  <target>
                    <mapper id="with-nested-classes">
                      <packagemapper from="*.java" to="*"/>
                      <packagemapper from="*.java" to="*$$*"/>
                    </mapper>
                    <pathconvert property="reference.classes" pathsep="," setonempty="false">
                      <mappedresources enablemultiplemappings="true">
                        <fileset dir="src/main/java" includes="${mutate}" erroronmissingdir="false"/>
                        <mapper refid="with-nested-classes"/>
                      </mappedresources>
                    </pathconvert>
                    <pathconvert property="exercise.tests" pathsep=",">
                      <mappedresources enablemultiplemappings="true">
                        <fileset dir="${module.folder}/src/test/java" includes="**/*Test.java" erroronmissingdir="false"/>
                        <mapper refid="with-nested-classes"/>
                      </mappedresources>
                    </pathconvert>
                    <!-- With an empty class list, PIT would mutate every class. -->
                    <condition property="nothing.to.mutate" value="false" else="true">
                      <isset property="reference.classes"/>
                    </condition>
                  </target>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <groupId>org.pitest</groupId>
            <artifactId>pitest-maven</artifactId>
            <version>1.30.2</version>
            <dependencies>
              <dependency>
                <groupId>org.pitest</groupId>
                <artifactId>pitest-junit5-plugin</artifactId>
                <version>1.2.3</version>
              </dependency>
            </dependencies>
            <executions>
              <execution>
                <phase>test-compile</phase>
                <goals>
                  <goal>mutationCoverage</goal>
                </goals>
                <configuration>
                  <skip>${nothing.to.mutate}</skip>
                  <targetClasses>${reference.classes}</targetClasses>
                  <targetTests>${exercise.tests}</targetTests>
                  <!-- See ModelChecked. Without its jar, a Lincheck test without that annotation fails the run. -->
                  <excludedGroups>lincheck</excludedGroups>
                  <classpathDependencyExcludes>org.jetbrains.lincheck:lincheck</classpathDependencyExcludes>
                  <mutationThreshold>90</mutationThreshold>
                  <!-- Otherwise 89.5% is rounded up, and passes. -->
                  <thresholdPrecision>2</thresholdPrecision>
                  <!-- PIT counts a timeout as a kill. This value exceeds the testkit's timeouts, even under load. -->
                  <timeoutConstant>90000</timeoutConstant>
                  <outputFormats>HTML,XML</outputFormats>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
