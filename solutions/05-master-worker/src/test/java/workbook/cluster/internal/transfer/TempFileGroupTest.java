package workbook.cluster.internal.transfer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.junit.jupiter.api.Test;
import workbook.kit.storage.MemoryStorage;

class TempFileGroupTest {
    private final MemoryStorage storage = new MemoryStorage();
    private final TempFileGroup files = new TempFileGroup(storage, Runnable::run, "job-");

    @Test
    void discardFilesDeletesOnlyItsOwnFiles() throws IOException {
        new TempFileGroup(storage, Runnable::run, "job-").createFile("other").close();
        files.createFile("closed").close();
        files.createFile("half-written").write(1);

        files.discardFiles();

        assertThat(storage.list()).containsExactly("job-other");
    }

    @Test
    void discardFilesFailsOpenStreams() throws IOException {
        try (OutputStream out = files.createFile("a");
                InputStream in = files.openFile("a")) {
            files.discardFiles();

            assertThatIOException().isThrownBy(() -> in.read(new byte[1]));
            assertThatIOException().isThrownBy(() -> out.write(new byte[1]));
            assertThatIOException().isThrownBy(() -> files.createFile("b"));
        }
        assertThat(storage.list()).isEmpty();
    }
}
