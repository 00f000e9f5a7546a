package workbook.kit.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import workbook.kit.InvalidInputException;
import workbook.kit.sim.Simulation;

/** Runs one contract test on all three implementations, so that simulated storage behaves like a real disk. */
class StorageTest {
    abstract static class StorageContract {
        Storage storage;

        @Test
        void readsAFileFromAnyOffset() throws IOException {
            try (OutputStream out = storage.create("a")) {
                out.write(toBytes("hello"));
            }
            assertThat(storage.size("a")).isEqualTo(5);
            assertThat(List.of(readFromOffset(0), readFromOffset(3), readFromOffset(5), readFromOffset(Long.MAX_VALUE)))
                    .containsExactly("hello", "lo", "", "");
            assertThatThrownBy(() -> readFromOffset(-1)).isInstanceOf(IOException.class);
        }

        @Test
        void appendsReplacesAndTruncatesFile() throws IOException {
            storage.append("a", toBytes("one"));
            storage.append("a", toBytes("two"));
            assertThat(readFromOffset(0)).isEqualTo("onetwo");
            storage.replace("a", toBytes("new"));
            assertThat(readFromOffset(0)).isEqualTo("new");
            storage.create("a").close();
            assertThat(readFromOffset(0)).isEmpty();
        }

        @Test
        void listsSortedNamesAndDeletesIdempotently() throws IOException {
            for (String name : List.of("job1.s0", "b", "_SUCCESS")) {
                storage.replace(name, toBytes(name));
            }
            storage.delete("b");
            storage.delete("b");
            assertThat(storage.list()).containsExactly("_SUCCESS", "job1.s0");
        }

        @Test
        void throwsNoSuchFileExceptionForMissingFile() {
            assertThatThrownBy(() -> readFromOffset(0)).isInstanceOf(NoSuchFileException.class);
            assertThatThrownBy(() -> storage.size("a")).isInstanceOf(NoSuchFileException.class);
        }

        @Test
        void rejectsInvalidFileNames() throws IOException {
            for (String name : List.of("", "..", "../a", "a/b", "a\\b", "C:a", ".a", "a.", "NUL", "x".repeat(201))) {
                assertThatThrownBy(() -> storage.append(name, toBytes("x")))
                        .isInstanceOf(IOException.class)
                        .hasMessageContaining("not a valid storage file name");
                assertThatThrownBy(() -> storage.open(name, 0)).hasMessageContaining("not a valid storage file name");
                assertThatThrownBy(() -> storage.delete(name)).hasMessageContaining("not a valid storage file name");
            }
            assertThat(storage.list()).isEmpty();
        }

        private String readFromOffset(long offset) throws IOException {
            try (InputStream in = storage.open("a", offset)) {
                return new String(in.readAllBytes(), UTF_8);
            }
        }
    }

    @Nested
    class WithMemoryStorage extends StorageContract {
        @BeforeEach
        void createStorage() {
            storage = new MemoryStorage();
        }
    }

    @Nested
    class WithSimulatedStorage extends StorageContract {
        @BeforeEach
        void createStorage() {
            Simulation.createUntraced(1).addNode("node", host -> storage = host.storage());
        }
    }

    @Nested
    class WithDirectoryStorage extends StorageContract {
        private Path directory;

        @BeforeEach
        void createStorage(@TempDir Path tempDirectory) {
            directory = tempDirectory.resolve("missing/parent");
            storage = new DirectoryStorage(directory);
        }

        @Test
        void ignoresTempFileLeftByCrash() throws IOException {
            Files.writeString(directory.resolve(".a.draft"), "partially written content");
            assertThat(storage.list()).isEmpty();
            storage.replace("a", toBytes("new"));
            assertThat(directory.resolve("a")).hasContent("new");
        }

        @Test
        @EnabledOnOs(value = OS.LINUX, disabledReason = "/dev/full simulates a full disk")
        void includesPathInWriteError() throws IOException {
            Path file = Files.createSymbolicLink(directory.resolve("a"), Path.of("/dev/full"));
            OutputStream out = storage.create("a");
            out.write(toBytes("hello"));

            assertThatThrownBy(out::close)
                    .isInstanceOf(IOException.class)
                    .hasMessageStartingWith("cannot write " + file + ": ");
            Files.delete(file);
        }

        @Test
        void rejectsRegularFileAsDirectory() throws IOException {
            Path file = Files.writeString(directory.resolve("notes"), "user data");
            assertThatThrownBy(() -> new DirectoryStorage(file))
                    .isInstanceOf(InvalidInputException.class)
                    .hasMessageEndingWith("notes: it is not a directory");
            assertThat(file).hasContent("user data");
        }
    }

    private static byte[] toBytes(String text) {
        return text.getBytes(UTF_8);
    }
}
