<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>installed</id>
  <formats>
    <format>zip</format>
  </formats>

  <fileSets>
    <!-- Listed by name, so that submissions and grades in the workbook directory are not included. -->
    <fileSet>
      <directory>${project.basedir}/../..</directory>
      <outputDirectory/>
      <useDefaultExcludes>false</useDefaultExcludes>
      <includes>
        <include>README.md</include>
        <include>CONTRIBUTING.md</include>
        <include>CHANGELOG.md</include>
        <include>LICENSE</include>
        <include>pom.xml</include>
        <include>workbook.cmd</include>
        <include>.gitattributes</include>
        <include>.gitignore</include>
        <include>.ci/**</include>
        <include>.mvn/**</include>
        <include>0?-*/**</include>
        <include>docs/**</include>
        <include>integrations/**</include>
        <include>solutions/**</include>
        <include>tooling/**</include>
      </includes>
      <excludes>
        <exclude>**/target/**</exclude>
        <exclude>**/node_modules/**</exclude>
        <exclude>**/.idea/**</exclude>
        <exclude>tooling/lib/**</exclude>
      </excludes>
    </fileSet>
  </fileSets>

  <files>
    <file>
      <source>${project.basedir}/../../workbook</source>
      <fileMode>0755</fileMode>
    </file>
    <file>
      <source>${project.basedir}/current</source>
      <outputDirectory>tooling/lib</outputDirectory>
      <filtered>true</filtered>
    </file>
  </files>

  <dependencySets>
    <dependencySet>
      <outputDirectory>tooling/lib/${project.version}</outputDirectory>
      <useProjectArtifact>false</useProjectArtifact>
    </dependencySet>
  </dependencySets>
</assembly>
