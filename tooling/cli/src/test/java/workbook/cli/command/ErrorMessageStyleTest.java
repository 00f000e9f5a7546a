package workbook.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import workbook.cli.files.FileOperations;

/** An error message follows {@code workbook:}, so it starts in lower case and has no final period. */
class ErrorMessageStyleTest {
    private static final Path ROOT = Path.of("../..");

    /** These packages report errors only in the dashboard, which displays full sentences. */
    private static final Pattern DASHBOARD_SOURCE_PATH =
            Pattern.compile("/workbook/(\\w+/demo/web|dashboard|kit/spi|kit/visualization)/");

    private static final Pattern EXCEPTION_CONSTRUCTOR = Pattern.compile(
            "new (?:InvalidInputException|RunFailedException)\\(\\s*(?:String\\.format\\(\\s*Locale\\.ROOT,\\s*)?");
    private static final Pattern LITERAL_OR_PUNCTUATION = Pattern.compile("\"(?:[^\"\\\\]++|\\\\.)*+\"|'.'|[(),]");
    private static final Pattern SENTENCE =
            Pattern.compile("(?s)\"(?!Gradescope|Hadoop|Java|Maven|Pekko|Spark|ZooKeeper)[A-Z][a-z ].*|.*[^.]\\.\"");

    @Test
    void requiresLowerCaseErrorMessagesWithoutFinalPeriod() {
        List<String> messages = Stream.of(ROOT, ROOT.resolve("tooling"), ROOT.resolve("integrations"))
                .flatMap(parent -> FileOperations.listDirectory(parent).stream())
                .flatMap(project ->
                        Stream.of("src/main", "src/provided", "src/demo").map(project::resolve))
                .flatMap(directory -> FileOperations.findFiles(directory, ".java").stream())
                .filter(file -> !DASHBOARD_SOURCE_PATH
                        .matcher(FileOperations.toRelativePath(ROOT, file))
                        .find())
                .flatMap(file -> extractErrorMessages(FileOperations.readText(file)))
                .toList();
        assertThat(messages).hasSizeGreaterThan(100);
        assertThat(messages.stream().filter(SENTENCE.asMatchPredicate())).isEmpty();
    }

    @Test
    void detectsSentenceStyleInConcatenatedMessages() {
        String source = """
                new InvalidInputException("The " + f(a, ")") + " is bad", e); new RunFailedException(name + " is bad."); new InvalidInputException("fine");""";
        assertThat(extractErrorMessages(source).map(SENTENCE.asMatchPredicate()::test))
                .containsExactly(true, true, false);
    }

    /** Returns the source text of the first argument of each exception constructor call in {@code source}. */
    private static Stream<String> extractErrorMessages(String source) {
        return EXCEPTION_CONSTRUCTOR.matcher(source).results().map(call -> {
            Matcher token = LITERAL_OR_PUNCTUATION.matcher(source).region(call.end(), source.length());
            for (int depth = 0; token.find() && (depth > 0 || !token.group().matches("[),]")); ) {
                depth += token.group().equals("(") ? 1 : token.group().equals(")") ? -1 : 0;
            }
            return source.substring(call.end(), token.start());
        });
    }
}
