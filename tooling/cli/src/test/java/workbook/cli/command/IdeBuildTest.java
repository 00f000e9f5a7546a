package workbook.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import workbook.cli.files.FileOperations;
import workbook.testkit.WorkbookRoot;

/** Verifies the real POMs against the requirements of IntelliJ's and Eclipse's Maven importers. */
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "The test runs the mvn shell script")
class IdeBuildTest {
    private static final String KIT_POM = "tooling/kit/pom.xml";

    private record MavenResult(int exitCode, String output) {}

    private Path root;

    @BeforeEach
    void copyPoms(@TempDir Path directory) {
        root = directory.resolve("my workbook");
        for (String pom : List.of("pom.xml", KIT_POM)) {
            String text = FileOperations.readText(WorkbookRoot.findDirectory().resolve(pom));
            FileOperations.writeAtomically(root.resolve(pom), text.replaceAll("<module>.*</module>", ""));
        }
    }

    /** Maven also accepts a path as the text of {@code sources}, but IntelliJ reads only its child elements. */
    @ParameterizedTest
    @ValueSource(strings = {"pom.xml", "solutions/pom.xml"})
    void everyAddedSourceRootIsAChildElement(String pom) throws Exception {
        assertThat(countNodes(pom, "//sources/source[contains(., 'src/provided/java')]"))
                .isOne();
        assertThat(countNodes(pom, "//sources/text()[normalize-space()]")).isZero();
    }

    @Test
    void eclipseDeliversStartersOnImport() throws Exception {
        String executions = "//execution[normalize-space(processing-instruction('m2e')) = 'execute onConfiguration']";
        assertThat(countNodes(KIT_POM, "/project[not(packaging = 'pom')]" + executions + "[id = 'deliver-starters']"))
                .isOne();
    }

    @Test
    void onlyTheCommandLineRequiresAMavenVersion() throws Exception {
        Path pom = root.resolve("pom.xml");
        FileOperations.writeAtomically(
                pom, FileOperations.readText(pom).replaceFirst("(<requireMavenVersion>\\s*<version>)[^<]+", "$1[99,)"));

        assertThat(runMaven("validate").output()).contains("The workbook needs Maven");
        for (String option : List.of("-Didea.version=2026.3", "-Pintellij", "-Pembedded-maven")) {
            MavenResult result = runMaven("validate", option);
            assertThat(result.exitCode()).as(result.output()).isZero();
        }
    }

    @Test
    void mavenRunsTheLauncherOnlyInAHandout() throws Exception {
        FileOperations.writeAtomically(root.resolve("workbook"), "echo \"$JAVA_HOME $*\" >arguments\n");
        MavenResult result = runMaven("-f", KIT_POM, "initialize");
        assertThat(result.exitCode()).as(result.output()).isZero();
        assertThat(root.resolve("arguments")).doesNotExist();

        FileOperations.writeAtomically(root.resolve("tooling/handout/README.txt"), "");
        result = runMaven("-f", KIT_POM, "initialize");
        assertThat(root.resolve("arguments")).as(result.output()).hasContent(System.getProperty("java.home") + " init");
    }

    private MavenResult runMaven(String... arguments) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of("mvn", "--batch-mode", "--quiet"));
        command.add("-Dmaven.repo.local=" + System.getProperty("localRepository"));
        command.addAll(List.of(arguments));
        ProcessBuilder builder =
                new ProcessBuilder(command).directory(root.toFile()).redirectErrorStream(true);
        builder.environment().put("MAVEN_OPTS", "-XX:TieredStopAtLevel=1");
        Process process = builder.start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        return new MavenResult(process.waitFor(), output);
    }

    private static int countNodes(String pom, String xpath) throws Exception {
        return XPathFactory.newInstance()
                .newXPath()
                .evaluateExpression(
                        "count(" + xpath + ")",
                        DocumentBuilderFactory.newInstance()
                                .newDocumentBuilder()
                                .parse(WorkbookRoot.findDirectory().resolve(pom).toFile()),
                        Integer.class);
    }
}
