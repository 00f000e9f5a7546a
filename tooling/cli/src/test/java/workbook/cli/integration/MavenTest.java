package workbook.cli.integration;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** The log samples have the format of Maven 3.10. */
class MavenTest {
    @Test
    void findMissingArtifactReturnsDependencyNotProject() {
        String log = """
                [ERROR] Could not collect dependencies for project workbook.peers:pekko:jar:0.1.0
                [ERROR] Failed to read artifact descriptor for org.apache.pekko:pekko-remote_2.13:jar:1.7.1
                """;

        assertThat(Maven.findMissingArtifact(log)).isEqualTo("org.apache.pekko:pekko-remote_2.13:1.7.1");
    }

    @Test
    void findMissingArtifactReturnsUnresolvedPom() {
        String log = "[ERROR] Non-resolvable import POM: The following artifacts could not be resolved:"
                + " io.netty:netty-bom:pom:4.2.21.Final (absent)";

        assertThat(Maven.findMissingArtifact(log)).isEqualTo("io.netty:netty-bom:4.2.21.Final");
    }

    @Test
    void findMissingArtifactFallsBackToGenericName() {
        assertThat(Maven.findMissingArtifact("[ERROR] Error executing Maven.")).isEqualTo("a library");
    }
}
