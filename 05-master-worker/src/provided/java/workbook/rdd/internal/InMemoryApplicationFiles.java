package workbook.rdd.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListMap;
import workbook.calls.internal.job.InputFileFinder;
import workbook.calls.internal.job.SplittableFile;
import workbook.rdd.spi.ApplicationFiles;

/** Files for an application in the simulator or under test, which cannot reach the real file system. Thread-safe. */
public final class InMemoryApplicationFiles implements ApplicationFiles {
    private final Map<String, InMemoryFile> files = new ConcurrentSkipListMap<>();

    /** Creates or replaces the file {@code path}, whose names are separated by {@code /}. */
    public void putText(String path, String text) {
        files.put(path, new InMemoryFile(path, text.getBytes(UTF_8)));
    }

    /** Returns the lines of the files that {@link #listFiles} returns for {@code glob}. */
    public List<String> readLines(String glob) {
        return findMatches(glob).stream()
                .flatMap(file -> new String(file.content, UTF_8).lines())
                .toList();
    }

    @Override
    public List<SplittableFile> listFiles(String glob) {
        return List.copyOf(findMatches(glob));
    }

    private List<InMemoryFile> findMatches(String glob) {
        PathMatcher matcher =
                FileSystems.getDefault().getPathMatcher("glob:" + glob.replaceFirst("/+$", "") + "{,/**}");
        return files.values().stream()
                .filter(file -> matcher.matches(Path.of(file.name)) && !InputFileFinder.isHidden(Path.of(file.name)))
                .toList();
    }

    @Override
    public boolean exists(String path) {
        return files.keySet().stream().anyMatch(name -> Path.of(name).startsWith(path));
    }

    @Override
    public OutputDirectory createOutput(String path, int partCount) {
        Map<String, InMemoryFile> staged = new TreeMap<>();
        return new OutputDirectory() {
            @Override
            public void writePart(int partition, Iterator<byte[]> chunks) {
                ByteArrayOutputStream content = new ByteArrayOutputStream();
                chunks.forEachRemaining(content::writeBytes);
                stageFile(String.format(Locale.ROOT, "part-%05d", partition), content.toByteArray());
            }

            @Override
            public void commit() {
                stageFile("_SUCCESS", new byte[0]);
                files.putAll(staged);
            }

            @Override
            public void close() {
                staged.clear();
            }

            private void stageFile(String fileName, byte[] content) {
                String name = path.replaceFirst("/*$", "/") + fileName;
                staged.put(name, new InMemoryFile(name, content));
            }
        };
    }

    private static final class InMemoryFile implements SplittableFile {
        private final String name;
        private final byte[] content;

        InMemoryFile(String name, byte[] content) {
            this.name = name;
            this.content = content;
        }

        @Override
        public String getName() {
            return name;
        }

        @Override
        public String getQualifiedName() {
            return "file:/" + name;
        }

        @Override
        public long size() {
            return content.length;
        }

        @Override
        public InputStream open(long offset) {
            return new ByteArrayInputStream(content, (int) offset, content.length - (int) offset);
        }

        @Override
        public Optional<String> findChange() {
            return Optional.empty();
        }
    }
}
