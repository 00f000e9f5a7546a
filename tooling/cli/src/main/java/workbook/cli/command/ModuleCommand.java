package workbook.cli.command;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.function.Predicate;
import picocli.CommandLine.Option;
import workbook.cli.build.CompilationException;
import workbook.cli.catalogue.CourseModule;
import workbook.cli.console.CheckResultView;
import workbook.cli.console.ConsolePrinter;
import workbook.cli.integration.IntegrationProject;
import workbook.cli.launch.ModuleServices;
import workbook.cli.launch.Program;
import workbook.cli.launch.ProgramException;
import workbook.cli.launch.SupervisedRun;
import workbook.cli.source.SourceFile;
import workbook.kit.RunFailedException;
import workbook.kit.spi.Application;
import workbook.kit.spi.ApplicationRunner;
import workbook.kit.spi.CommandContext;

/** Base class of the commands that run module code. */
abstract class ModuleCommand extends Subcommand {
    @FunctionalInterface
    interface ServiceAction<S> {
        void run(S service, CommandContext context) throws IOException, InterruptedException;
    }

    @FunctionalInterface
    interface ApplicationAction {
        void run(ApplicationRunner runner, Application application, CommandContext context)
                throws IOException, InterruptedException;
    }

    @FunctionalInterface
    interface ProgramCompiler<P> {
        P compile(SourceFile source) throws CompilationException;
    }

    @Option(names = "--mine", description = "Use your code instead of the reference.")
    private boolean useStudentCode;

    private boolean codeSourcePrinted;

    final <S> int runService(Class<S> type, CourseModule module, Predicate<S> filter, ServiceAction<S> action) {
        ModuleServices services = createServices();
        S service = services.findService(type, module, filter);
        if (!codeSourcePrinted) {
            codeSourcePrinted = true;
            printCodeSource(services.usesStudentCode());
        }
        return runSupervised(services, service.getClass().getClassLoader(), context -> action.run(service, context));
    }

    final ModuleServices createServices() {
        ModuleServices services = new ModuleServices(
                getWorkbook(),
                useStudentCode,
                getRequiredIntegrations().stream().map(this::createIntegration).toList());
        if (services.usesStudentCode()) {
            requireUpgradedFiles();
        }
        return services;
    }

    /** Compiles the source file {@code path}, and prints any compile errors. */
    final <P> P compileProgram(String path, ProgramCompiler<P> compiler) {
        try {
            return compiler.compile(Program.readSource(Path.of(path)));
        } catch (CompilationException failure) {
            new CheckResultView(getEnvironment().err()).printCompileErrors(failure.getErrors());
            throw new RunFailedException("the code does not compile: " + failure.getMessage(), failure);
        }
    }

    /**
     * Compiles the source file {@code path} against all modules, and passes it to {@code action}. In a copy without
     * module 05 there is no RDD backend, so its main method is called directly.
     */
    final int runProgram(String path, List<String> arguments, ApplicationAction action) {
        ModuleServices services = createServices();
        Program program = compileProgram(path, services::compileProgram);
        Class<?> mainClass = program.findMainClass();
        ConsolePrinter err = getEnvironment().err();
        Application application = new Application(
                program.getFileName(),
                program.loader(),
                program.readClassFiles(),
                () -> program.runMain(mainClass, arguments),
                err.getWriter(),
                getEnvironment().interactive());
        Optional<ApplicationRunner> runner =
                ServiceLoader.load(ApplicationRunner.class, program.loader()).findFirst();
        printCodeSource(err, services.usesStudentCode());
        try {
            return runSupervised(services, program.loader(), context -> {
                if (runner.isPresent()) {
                    action.run(runner.get(), application, context);
                } else {
                    application.mainMethod().invoke();
                }
            });
        } catch (ProgramException failure) {
            failure.formatStackTrace().forEach(line -> err.printVerbatim(ConsolePrinter.Style.PLAIN, line));
            throw failure.toCommandError();
        }
    }

    /** Returns the names of the projects in {@code integrations/} that the options require. */
    List<String> getRequiredIntegrations() {
        return List.of();
    }

    final IntegrationProject createIntegration(String name) {
        return new IntegrationProject(getWorkbook(), name, getEnvironment().err()::printWrapped);
    }

    /**
     * Returns whether {@code --mine} was given. A workbook without the reference uses the student's code regardless.
     */
    final boolean isStudentCodeRequested() {
        return useStudentCode;
    }

    final int runSupervised(ModuleServices services, ClassLoader loader, SupervisedRun.Task task) {
        new SupervisedRun(
                        getWorkbook().getRoot(),
                        services.usesStudentCode(),
                        getConsole().getWriter(),
                        loader,
                        task)
                .run();
        return WorkbookCommand.SUCCESS;
    }
}
