package workbook.testkitclient;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.Trees;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/** Finds the assertions in test sources whose failure would be a bare AssertJ or Mockito message. */
final class AssertionLinter extends TreePathScanner<Void, Void> {
    private static final Pattern DESCRIPTION = Pattern.compile("as|describedAs|withFailMessage|overridingErrorMessage");

    /** AssertJ methods that cannot fail on a non-null value, and so may precede the description. */
    private static final Pattern NAVIGATION = Pattern.compile("extracting|flatExtracting|filteredOn|map|using\\w+");

    private static final Pattern EXCEPTION_ASSERTION =
            Pattern.compile("catchThrowable\\w*|catch\\w*Exception|assertThatThrownBy|assertThat\\w*Exception\\w*");

    private final CompilationUnitTree file;
    private final Trees trees;
    private final Map<String, List<Long>> findings;

    private AssertionLinter(CompilationUnitTree file, Trees trees, Map<String, List<Long>> findings) {
        this.file = file;
        this.trees = trees;
        this.findings = findings;
    }

    /** Returns one entry, with line numbers, for each file under {@code directory} and each kind of assertion. */
    static List<String> findUndescribedAssertions(Path directory) throws IOException {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        Map<String, List<Long>> findings = new LinkedHashMap<>();
        try (Stream<Path> paths = Files.walk(directory);
                StandardJavaFileManager files = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8)) {
            List<Path> sources = paths.filter(path -> path.toString().endsWith(".java"))
                    .sorted()
                    .toList();
            JavacTask task = (JavacTask)
                    compiler.getTask(null, files, null, null, null, files.getJavaFileObjectsFromPaths(sources));
            for (CompilationUnitTree file : task.parse()) {
                new AssertionLinter(file, Trees.instance(task), findings).scan(file, null);
            }
        }
        return findings.entrySet().stream()
                .map(finding -> finding.getKey() + ", lines " + finding.getValue())
                .toList();
    }

    @Override
    public Void visitMethodInvocation(MethodInvocationTree call, Void unused) {
        findCorrection(call).ifPresent(correction -> {
            long line =
                    file.getLineMap().getLineNumber(trees.getSourcePositions().getStartPosition(file, call));
            Path fileName = Path.of(file.getSourceFile().toUri()).getFileName();
            findings.computeIfAbsent(fileName + ": " + getMethodName(call) + " " + correction, _ -> new ArrayList<>())
                    .add(line);
        });
        return super.visitMethodInvocation(call, null);
    }

    private Optional<String> findCorrection(MethodInvocationTree call) {
        String name = getMethodName(call);
        if (EXCEPTION_ASSERTION.matcher(name).matches()) {
            return Optional.of("must be replaced with ExceptionAssertions");
        }
        return switch (name) {
            case "verifyNoInteractions", "verifyNoMoreInteractions" ->
                Optional.of("must be replaced with MockAssertions");
            case "verify" ->
                Optional.of("needs description(...) in its verification mode")
                        .filter(_ -> !call.getArguments().toString().contains("description("));
            case "assertThat", "assertThatCode", "assertThatObject", "assertThatList" ->
                Optional.of("needs .as(...) before its first check")
                        .filter(_ -> !isDescribed(getCurrentPath()) && !isInsideDescribedCheck());
            default -> Optional.empty();
        };
    }

    /** AssertJ ignores a description that follows the failing check. */
    private static boolean isDescribed(TreePath call) {
        if (!(call.getParentPath().getLeaf() instanceof MemberSelectTree next)) {
            return false;
        }
        return DESCRIPTION.matcher(next.getIdentifier()).matches()
                || (NAVIGATION.matcher(next.getIdentifier()).matches()
                        && isDescribed(call.getParentPath().getParentPath()));
    }

    /** An enclosing invariant has a statement, and an enclosing {@code satisfies} is linted with its own chain. */
    private boolean isInsideDescribedCheck() {
        for (TreePath path = getCurrentPath(); path.getParentPath() != null; path = path.getParentPath()) {
            if (path.getParentPath().getLeaf() instanceof MethodInvocationTree enclosing
                    && enclosing.getArguments().contains(path.getLeaf())
                    && getMethodName(enclosing).matches("addInvariant|addFinalCheck|satisfies\\w*|\\w+Satisfy")) {
                return true;
            }
        }
        return false;
    }

    private static String getMethodName(MethodInvocationTree call) {
        return switch (call.getMethodSelect()) {
            case MemberSelectTree member -> member.getIdentifier().toString();
            case IdentifierTree identifier -> identifier.getName().toString();
            default -> throw new IllegalArgumentException("No method name in " + call);
        };
    }
}
