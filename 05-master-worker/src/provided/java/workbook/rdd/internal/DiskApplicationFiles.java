package workbook.rdd.internal;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import workbook.calls.api.AttemptId;
import workbook.calls.api.JobId;
import workbook.calls.internal.job.FileOutputCommitter;
import workbook.calls.internal.job.InputFileFinder;
import workbook.calls.internal.job.SplittableFile;
import workbook.rdd.spi.ApplicationFiles;

/** The driver's file system. A relative path is resolved against {@code workingDirectory}. Thread-safe. */
public record DiskApplicationFiles(Path workingDirectory) implements ApplicationFiles {
    /** The first name in a path that has a wildcard or an escape. */
    private static final Pattern GLOB_NAME = Pattern.compile("[^/]*[*?\\[\\\\][^/]*");

    @Override
    public List<SplittableFile> listFiles(String glob) throws IOException {
        List<SplittableFile> files = new ArrayList<>();
        addMatches(workingDirectory, glob, files);
        return files;
    }

    private static void addMatches(Path base, String glob, List<SplittableFile> files) throws IOException {
        Matcher name = GLOB_NAME.matcher(glob);
        if (!name.find()) {
            Path input = base.resolve(glob);
            if (Files.exists(input, LinkOption.NOFOLLOW_LINKS)) {
                files.addAll(InputFileFinder.findFiles(input));
            }
            return;
        }
        Path directory = base.resolve(glob.substring(0, name.start()));
        if (!Files.isDirectory(directory)) {
            return;
        }
        List<Path> matches = new ArrayList<>();
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(directory, name.group())) {
            entries.forEach(matches::add);
        }
        matches.removeIf(InputFileFinder::isHidden);
        matches.sort(null);
        for (Path match : matches) {
            addMatches(match, glob.substring(name.end()).replaceFirst("^/+", ""), files);
        }
    }

    @Override
    public boolean exists(String path) {
        return Files.exists(workingDirectory.resolve(path), LinkOption.NOFOLLOW_LINKS);
    }

    @Override
    public OutputDirectory createOutput(String path, int partCount) throws IOException {
        FileOutputCommitter committer = FileOutputCommitter.open(workingDirectory.resolve(path), "part-", partCount);
        return new OutputDirectory() {
            @Override
            public void writePart(int partition, Iterator<byte[]> chunks) throws IOException {
                // The job has succeeded, so each part file is written once. The id only names its temporary file.
                AttemptId attempt =
                        new JobId(1).getStageId(0).getTaskId(partition).getAttemptId(0);
                try (OutputStream out = committer.createPartFile(attempt)) {
                    while (chunks.hasNext()) {
                        out.write(chunks.next());
                    }
                }
                committer.commitAttempt(attempt);
            }

            @Override
            public void commit() throws IOException {
                committer.commitJob();
            }

            @Override
            public void close() throws IOException {
                committer.close();
            }
        };
    }
}
