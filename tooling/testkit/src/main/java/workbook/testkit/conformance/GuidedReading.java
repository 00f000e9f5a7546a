package workbook.testkit.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.instruction.LineNumber;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import workbook.testkit.WorkbookRoot;

/** Verifies a lesson's links to the source of a real system against that system's released classes. Stateless. */
public final class GuidedReading {
    /** Matches a Markdown link to an Apache repository. The groups are the link's text and its URL. */
    private static final Pattern SOURCE_LINK = Pattern.compile("\\[([^]]+)]\\((https://github\\.com/apache/[^)]+)\\)");

    /** Matches the text of a link: {@code Class.method} or {@code Outer$Nested.method}, as a code span. */
    private static final Pattern METHOD_NAME = Pattern.compile("`(?<class>[\\w$]+)\\.(?<method>\\w+)`");

    private static final Pattern SOURCE_URL = Pattern.compile(".*/blob/(?:v|release-|rel/release-)(?<release>[\\d.]+)/"
            + ".*/(?<package>org/apache/.*/)(?<file>\\w+\\.\\w+)#L(?<line>\\d+)");

    /** A class file has line numbers only for statements, and a signature and comments precede the first one. */
    private static final int MAX_LINES_BEFORE_FIRST_STATEMENT = 8;

    private GuidedReading() {}

    /**
     * Asserts that the lesson of {@code module} has at least four source links, and that each names a method that
     * {@code classLoader} finds, the release of its jar, its source file and the line of its declaration.
     */
    public static void assertLinksMatchClasses(String module, ClassLoader classLoader) throws IOException {
        Path lesson = WorkbookRoot.findDirectory().resolve(module).resolve("README.md");
        var links = SOURCE_LINK.matcher(Files.readString(lesson)).results().toList();
        assertThat(links).as("The source links in %s", lesson).hasSizeGreaterThanOrEqualTo(4);
        for (var link : links) {
            assertLinkMatchesClass(link.group(1), link.group(2), classLoader);
        }
    }

    /** Asserts the same of one link, given its {@code text} and its {@code url}. */
    public static void assertLinkMatchesClass(String text, String url, ClassLoader classLoader) throws IOException {
        Matcher name = matchPattern(METHOD_NAME, text);
        Matcher source = matchPattern(SOURCE_URL, url);
        URL resource = Objects.requireNonNull(
                classLoader.getResource(source.group("package") + name.group("class") + ".class"),
                () -> "The class of " + text + " is not in the package " + source.group("package"));
        assertThat(resource.getPath())
                .as("The jar of %s, whose link names the release %s", text, source.group("release"))
                .contains("-" + source.group("release") + ".jar!");

        ClassModel classModel = parseClassFile(resource);
        assertThat(classModel.findAttribute(Attributes.sourceFile()))
                .map(attribute -> attribute.sourceFile().stringValue())
                .as("The source file of %s", text)
                .hasValue(source.group("file"));
        int line = Integer.parseInt(source.group("line"));
        assertThat(findFirstStatementLines(classModel, name.group("method")))
                .as("The first statement of each method named %s, whose link names line %d", text, line)
                .anyMatch(firstLine -> line <= firstLine && firstLine <= line + MAX_LINES_BEFORE_FIRST_STATEMENT);
    }

    private static Matcher matchPattern(Pattern pattern, String text) {
        Matcher matcher = pattern.matcher(text);
        assertThat(matcher.matches()).as("%s matches %s", text, pattern).isTrue();
        return matcher;
    }

    private static ClassModel parseClassFile(URL resource) throws IOException {
        try (InputStream input = resource.openStream()) {
            return ClassFile.of().parse(input.readAllBytes());
        }
    }

    /** Scala renames a private method that a nested class calls to {@code package$Class$$methodName}. */
    private static List<Integer> findFirstStatementLines(ClassModel classModel, String methodName) {
        return classModel.methods().stream()
                .filter(method -> method.methodName().stringValue().matches("(.*\\$\\$)?" + methodName))
                .flatMap(method -> method.code().stream())
                .flatMap(code -> code.elementStream()
                        .filter(LineNumber.class::isInstance)
                        .map(element -> ((LineNumber) element).line())
                        .limit(1))
                .toList();
    }
}
