package workbook.testkit.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import workbook.testkit.WorkbookRoot;

/** Parses the page that compares the workbook with the real systems. Immutable. */
public final class RealSystemsPage {
    public static final String PATH = "docs/real-systems.md";

    private static final Pattern CODE_SPAN = Pattern.compile("`([^`]+)`");

    /** The page omits the prefix {@code org.apache.} from the names of real classes. */
    private static final Pattern REAL_CLASS = Pattern.compile("([a-z0-9]+\\.)+[A-Z][\\w$]*");

    private final String markdown;

    private RealSystemsPage(String markdown) {
        this.markdown = markdown;
    }

    public static RealSystemsPage load() {
        try {
            return new RealSystemsPage(
                    Files.readString(WorkbookRoot.findDirectory().resolve(PATH)));
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }

    /** Asserts that the page names classes under {@code rootPackage}, and that all of them are on the class path. */
    public static void assertClassesExist(String rootPackage) {
        List<String> classNames = findCodeSpans(load().markdown).stream()
                .filter(REAL_CLASS.asMatchPredicate())
                .map(name -> "org.apache." + name)
                .filter(name -> name.startsWith(rootPackage + "."))
                .toList();
        assertThat(classNames)
                .as("The classes under %s that %s names", rootPackage, PATH)
                .isNotEmpty();
        assertThat(classNames.stream()
                        .filter(name -> ClassLoader.getSystemResource(name.replace('.', '/') + ".class") == null))
                .as("The classes that %s names but that are not on the class path", PATH)
                .isEmpty();
    }

    /** Returns the Markdown code spans in {@code cell}, without their backticks. */
    public static List<String> findCodeSpans(String cell) {
        return CODE_SPAN.matcher(cell).results().map(code -> code.group(1)).toList();
    }

    /** Returns the cells of each row of the first table under {@code heading}, excluding the header row. */
    public List<List<String>> readTable(String heading) {
        List<List<String>> rows = markdown.lines()
                .dropWhile(line -> !line.matches("#+ " + Pattern.quote(heading)))
                .skip(1)
                .takeWhile(line -> !line.startsWith("#"))
                .dropWhile(line -> !line.startsWith("|"))
                .takeWhile(line -> line.startsWith("|"))
                .skip(2)
                .map(line -> Stream.of(line.substring(1).strip().split("\\|"))
                        .map(String::strip)
                        .toList())
                .toList();
        assertThat(rows).as("The table under \"%s\" in %s", heading, PATH).isNotEmpty();
        return rows;
    }
}
