<component name="ProjectRunConfigurationManager">
  <configuration default="false" name="{{name}}" type="MavenRunConfiguration" factoryName="Maven">
    <MavenSettings>
      <option name="myGeneralSettings" />
      <option name="myRunnerSettings" />
      <option name="myRunnerParameters">
        <MavenRunnerParameters>
          <option name="goals">
            <list>
              <option value="{{maven.goal}}" />
              {{#maven.tag}}
              <option value="-Dgroups={{.}}" />
              {{/maven.tag}}
              <option value="-Pintellij" />
            </list>
          </option>
          <option name="resolveToWorkspace" value="false" />
          <option name="workingDirPath" value="$PROJECT_DIR$" />
        </MavenRunnerParameters>
      </option>
    </MavenSettings>
    <method v="2" />
  </configuration>
</component>
