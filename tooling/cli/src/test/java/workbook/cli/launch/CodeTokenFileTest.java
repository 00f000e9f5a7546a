package workbook.cli.launch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import workbook.kit.InvalidInputException;

class CodeTokenFileTest {
    @TempDir
    Path directory;

    @Test
    void generatesOneTokenPerFile() {
        String token = createFile("first").readToken();

        assertThat(createFile("first").readToken()).isEqualTo(token);
        assertThat(createFile("second").readToken()).isNotEqualTo(token);
    }

    @Test
    @DisabledOnOs(value = OS.WINDOWS, disabledReason = "It has no POSIX permissions")
    void requiresFileThatOnlyItsOwnerCanAccess() throws IOException {
        CodeTokenFile file = createFile("token");
        assertThat(Files.getPosixFilePermissions(file.path())).isEqualTo(PosixFilePermissions.fromString("rw-------"));

        Files.setPosixFilePermissions(file.path(), PosixFilePermissions.fromString("rw-r-----"));

        assertThatThrownBy(file::readToken)
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("chmod 600");
    }

    @Test
    void rejectsShortToken() throws IOException {
        CodeTokenFile file = createFile("token");
        Files.writeString(file.path(), "x".repeat(31) + "\n");

        assertThatThrownBy(file::readToken)
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("at least 32 characters");
    }

    private CodeTokenFile createFile(String name) {
        CodeTokenFile file = new CodeTokenFile(directory.resolve(name));
        file.createIfAbsent();
        return file;
    }
}
