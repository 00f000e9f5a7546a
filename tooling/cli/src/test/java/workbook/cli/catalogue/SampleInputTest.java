package workbook.cli.catalogue;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import workbook.cli.files.FileOperations;

class SampleInputTest {
    @Test
    void writeSampleInputStripsMarkdownSyntax(@TempDir Path root) {
        FileOperations.writeAtomically(root.resolve("01-sums/pom.xml"), "");
        FileOperations.writeAtomically(root.resolve("01-sums/README.md"), """
                ## Sums

                | Left | Right |
                |---|--:|
                | one | two |

                <!-- from: Adder.java -->
                ```java
                int sum = a + b;
                ```

                1. First
                - then last
                """);

        assertThat(FileOperations.readText(new Workbook(root).writeSampleInput(root)))
                .isEqualToNormalizingWhitespace("Sums Left Right one two First then last");
    }
}
