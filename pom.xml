<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <!-- The student's build, which fails until the exercises are solved. It is also the parent of every other POM. -->
  <groupId>workbook</groupId>
  <artifactId>workbook</artifactId>
  <version>0.1.0</version>
  <packaging>pom</packaging>

  <modules>
    <module>tooling/kit</module>
    <module>tooling/dashboard</module>
    <module>tooling/testkit</module>
    <module>01-function-calls</module>
    <module>02-async-dispatcher</module>
    <module>03-state-machine</module>
    <module>04-actors</module>
    <module>05-master-worker</module>
  </modules>

  <properties>
    <maven.compiler.release>25</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <!-- Only the instructor's build runs the tooling's tests, so here their source directory does not exist. -->
    <tooling.tests>target/no-tests</tooling.tests>
    <!-- Suppresses the log output of the test libraries. -->
    <argLine>-XX:+EnableDynamicAgentLoading -Xshare:off -XX:TieredStopAtLevel=1 -Dsun.misc.unsafe.memory.access=allow -Dlincheck.logLevel=OFF</argLine>
    <lincheck.version>3.7</lincheck.version>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>org.junit</groupId>
        <artifactId>junit-bom</artifactId>
        <version>6.1.3</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
      <dependency>
        <groupId>tools.jackson</groupId>
        <artifactId>jackson-bom</artifactId>
        <version>3.3.1</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
      <dependency>
        <groupId>io.netty</groupId>
        <artifactId>netty-bom</artifactId>
        <version>4.2.22.Final</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
      <dependency>
        <groupId>workbook</groupId>
        <artifactId>kit</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>workbook</groupId>
        <artifactId>dashboard</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>workbook</groupId>
        <artifactId>testkit</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>org.jspecify</groupId>
        <artifactId>jspecify</artifactId>
        <version>1.0.1</version>
      </dependency>
      <dependency>
        <groupId>org.jctools</groupId>
        <artifactId>jctools-core</artifactId>
        <version>4.0.7</version>
      </dependency>
      <dependency>
        <groupId>org.assertj</groupId>
        <artifactId>assertj-core</artifactId>
        <version>3.27.7</version>
      </dependency>
      <dependency>
        <groupId>org.awaitility</groupId>
        <artifactId>awaitility</artifactId>
        <version>4.4.1</version>
      </dependency>
      <dependency>
        <groupId>com.tngtech.archunit</groupId>
        <artifactId>archunit</artifactId>
        <version>1.5.1</version>
      </dependency>
      <dependency>
        <groupId>org.mockito</groupId>
        <artifactId>mockito-core</artifactId>
        <version>5.25.0</version>
      </dependency>
      <!-- From 1.10 on, jqwik has a usage clause, and prints a message about it into test output. -->
      <dependency>
        <groupId>net.jqwik</groupId>
        <artifactId>jqwik-api</artifactId>
        <version>1.9.3</version>
      </dependency>
      <dependency>
        <groupId>net.jqwik</groupId>
        <artifactId>jqwik-engine</artifactId>
        <version>1.9.3</version>
      </dependency>
      <dependency>
        <groupId>org.jetbrains.lincheck</groupId>
        <artifactId>lincheck</artifactId>
        <version>${lincheck.version}</version>
      </dependency>
      <dependency>
        <groupId>org.jetbrains.lincheck</groupId>
        <artifactId>lincheck-jvm-agent</artifactId>
        <version>${lincheck.version}</version>
      </dependency>
      <dependency>
        <groupId>org.slf4j</groupId>
        <artifactId>slf4j-api</artifactId>
        <version>2.0.20</version>
      </dependency>
      <dependency>
        <groupId>org.slf4j</groupId>
        <artifactId>slf4j-nop</artifactId>
        <version>2.0.20</version>
      </dependency>
      <dependency>
        <groupId>info.picocli</groupId>
        <artifactId>picocli</artifactId>
        <version>4.7.7</version>
      </dependency>
      <dependency>
        <groupId>org.jline</groupId>
        <artifactId>jline-terminal-jni</artifactId>
        <version>4.7.1</version>
      </dependency>
      <dependency>
        <groupId>com.samskivert</groupId>
        <artifactId>jmustache</artifactId>
        <version>1.17</version>
      </dependency>
      <dependency>
        <groupId>io.github.java-diff-utils</groupId>
        <artifactId>java-diff-utils</artifactId>
        <version>4.18</version>
      </dependency>
      <!-- Lincheck's own, older Byte Buddy breaks Mockito. -->
      <dependency>
        <groupId>net.bytebuddy</groupId>
        <artifactId>byte-buddy</artifactId>
        <version>1.18.18</version>
      </dependency>
      <dependency>
        <groupId>net.bytebuddy</groupId>
        <artifactId>byte-buddy-agent</artifactId>
        <version>1.18.18</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-clean-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-resources-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-compiler-plugin</artifactId>
          <version>3.16.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-jar-plugin</artifactId>
          <version>3.5.1</version>
        </plugin>
        <plugin>
          <artifactId>maven-antrun-plugin</artifactId>
          <version>3.2.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-assembly-plugin</artifactId>
          <version>3.8.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-dependency-plugin</artifactId>
          <version>3.11.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-surefire-plugin</artifactId>
          <version>3.7.0</version>
          <configuration>
            <!-- jqwik is used as a library, from JUnit tests. -->
            <includeJUnit5Engines>junit-jupiter</includeJUnit5Engines>
          </configuration>
        </plugin>
        <plugin>
          <groupId>org.codehaus.mojo</groupId>
          <artifactId>build-helper-maven-plugin</artifactId>
          <version>3.9.1</version>
        </plugin>
        <plugin>
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <version>3.12.0</version>
          <configuration>
            <!-- Spotless sees only files below its module, so it runs from here: mvn -N spotless:apply -->
            <java>
              <includes>
                <include>**/src/*/java/**/*.java</include>
                <include>tooling/Bootstrap.java</include>
              </includes>
              <excludes>
                <exclude>.workbook/**</exclude>
                <exclude>**/target/**</exclude>
              </excludes>
              <palantirJavaFormat>
                <version>2.103.0</version>
              </palantirJavaFormat>
            </java>
          </configuration>
        </plugin>
      </plugins>
    </pluginManagement>
    <plugins>
      <plugin>
        <artifactId>maven-enforcer-plugin</artifactId>
        <version>3.8.0</version>
        <executions>
          <execution>
            <id>versions</id>
            <goals>
              <goal>enforce</goal>
            </goals>
            <configuration>
              <rules>
                <requireJavaVersion>
                  <version>25</version>
                  <message>The workbook needs JDK 25 or newer, but Maven runs on ${java.version}. Set JAVA_HOME.</message>
                </requireJavaVersion>
                <requireMavenVersion>
                  <version>3.10</version>
                  <message>The workbook needs Maven 3.10 or newer, but this is ${maven.version}.</message>
                </requireMavenVersion>
              </rules>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <!-- Surefire succeeds if -Dgroups selects no test, which would look like a passed exercise. -->
        <artifactId>maven-antrun-plugin</artifactId>
        <inherited>false</inherited>
        <executions>
          <execution>
            <?m2e ignore?>
            <id>known-groups</id>
            <phase>validate</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target>
                <loadresource property="tags">
                  <string value=" ${groups}"/>
                  <filterchain>
                    <replaceregex pattern="[^\w.]+" replace="|" flags="g"/>
                    <replacestring from="." to="[.]"/>
                  </filterchain>
                </loadresource>
                <fail message="There is no exercise or module ${groups} here. Name an exercise as in -Dgroups=1.2, or a module as in -Dgroups=01.">
                  <condition>
                    <and>
                      <isset property="groups"/>
                      <resourcecount count="0">
                        <fileset dir="." includes="0?-*/src/test/java/**">
                          <containsregexp expression='@Tag\("(${tags})"\)'/>
                        </fileset>
                      </resourcecount>
                    </and>
                  </condition>
                </fail>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>module</id>
      <activation>
        <file>
          <exists>exercises.toml</exists>
        </file>
      </activation>
      <build>
        <resources>
          <resource>
            <directory>src/provided/resources</directory>
          </resource>
        </resources>
        <plugins>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>build-helper-maven-plugin</artifactId>
            <executions>
              <execution>
                <goals>
                  <goal>add-source</goal>
                </goals>
                <configuration>
                  <sources>
                    <source>src/provided/java</source>
                    <source>src/demo/java</source>
                  </sources>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-surefire-plugin</artifactId>
            <configuration>
              <properties>
                <configurationParameters>workbook.inOrder = true</configurationParameters>
              </properties>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>

    <profile>
      <!-- A plain mvn test skips all tests after the first failing exercise, and Surefire would warn about each skipped class. -->
      <id>in-order</id>
      <activation>
        <file>
          <exists>exercises.toml</exists>
        </file>
        <property>
          <name>!groups</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-surefire-plugin</artifactId>
            <configuration>
              <statelessTestsetInfoReporter>
                <disable>true</disable>
              </statelessTestsetInfoReporter>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>

    <profile>
      <!-- In an ASCII locale, as over ssh or in a container, Java cannot open a file whose name is not ASCII. -->
      <id>ascii-locale</id>
      <activation>
        <property>
          <name>sun.jnu.encoding</name>
          <value>ANSI_X3.4-1968</value>
        </property>
      </activation>
      <build>
        <pluginManagement>
          <plugins>
            <plugin>
              <artifactId>maven-surefire-plugin</artifactId>
              <configuration>
                <environmentVariables>
                  <LC_ALL>C.UTF-8</LC_ALL>
                </environmentVariables>
              </configuration>
            </plugin>
          </plugins>
        </pluginManagement>
      </build>
    </profile>

    <!-- An IDE runs the Maven that it bundles, so only the command line requires a Maven version. -->
    <profile>
      <!-- IntelliJ passes idea.version to Maven. A hand-out's run configurations name this profile too. -->
      <id>intellij</id>
      <activation>
        <property>
          <name>idea.version</name>
        </property>
      </activation>
      <properties>
        <enforcer.skipRules>requireMavenVersion</enforcer.skipRules>
      </properties>
    </profile>
    <profile>
      <!-- Eclipse starts Maven without the mvn script, which sets this variable. -->
      <id>embedded-maven</id>
      <activation>
        <property>
          <name>!env.MAVEN_CMD_LINE_ARGS</name>
        </property>
      </activation>
      <properties>
        <enforcer.skipRules>requireMavenVersion</enforcer.skipRules>
      </properties>
    </profile>

    <profile>
      <!-- The launchers' build of the workbook command: see tooling/Bootstrap.java. -->
      <id>tool</id>
      <properties>
        <maven.test.skip>true</maven.test.skip>
        <!-- Reproducible jars keep the class cache valid across rebuilds. -->
        <project.build.outputTimestamp>2025-01-01T00:00:00Z</project.build.outputTimestamp>
      </properties>
      <build>
        <directory>${project.basedir}/target/tool</directory>
      </build>
    </profile>

    <profile>
      <!-- Runs only the tests in integrations, whose POM overrides this property. -->
      <id>peers</id>
      <properties>
        <skipTests>true</skipTests>
      </properties>
    </profile>

    <!-- Each stricter build has its own output directory, because Maven would skip up-to-date classes. -->
    <profile>
      <!-- Activated by solutions/.mvn/maven.config. -->
      <id>instructor</id>
      <properties>
        <tooling.tests>src/test/java</tooling.tests>
      </properties>
      <build>
        <directory>${project.basedir}/target/instructor</directory>
        <plugins>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <configuration>
              <compilerArgs>
                <arg>-Xlint:all,-processing,-classfile</arg>
                <arg>-Werror</arg>
              </compilerArgs>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
    <profile>
      <!-- mvn -f solutions -Plint test-compile: Error Prone on all code, NullAway on all but the tests. -->
      <id>lint</id>
      <build>
        <directory>${project.basedir}/target/lint</directory>
        <plugins>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <configuration>
              <compilerArgs combine.children="append">
                <arg>-XDcompilePolicy=simple</arg>
                <arg>--should-stop=ifError=FLOW</arg>
                <arg>-XDaddTypeAnnotationsToSymbol=true</arg>
              </compilerArgs>
              <annotationProcessorPaths>
                <path>
                  <groupId>com.google.errorprone</groupId>
                  <artifactId>error_prone_core</artifactId>
                  <version>2.54.0</version>
                </path>
                <path>
                  <groupId>com.uber.nullaway</groupId>
                  <artifactId>nullaway</artifactId>
                  <version>0.14.4</version>
                </path>
              </annotationProcessorPaths>
            </configuration>
            <executions>
              <execution>
                <id>default-compile</id>
                <configuration>
                  <compilerArgs combine.children="append">
                    <arg>-Xplugin:ErrorProne -Xep:NullAway:ERROR -Xep:RequireExplicitNullMarking:ERROR -XepOpt:NullAway:OnlyNullMarked=true</arg>
                  </compilerArgs>
                </configuration>
              </execution>
              <execution>
                <id>default-testCompile</id>
                <configuration>
                  <compilerArgs combine.children="append">
                    <arg>-Xplugin:ErrorProne -Xep:NullAway:OFF -Xep:RequireExplicitNullMarking:OFF</arg>
                  </compilerArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
