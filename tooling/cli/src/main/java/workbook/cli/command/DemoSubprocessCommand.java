package workbook.cli.command;

import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import workbook.cli.catalogue.CourseModule;
import workbook.kit.spi.DemoSubprocess;

@Command(name = "demo-peer", hidden = true, description = "Run the child process of a module's demo.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields
final class DemoSubprocessCommand extends ModuleCommand {
    @Parameters(index = "0", paramLabel = "NN")
    private String moduleNumber;

    @Parameters(index = "1..*", paramLabel = "ARGUMENT")
    private List<String> arguments = new ArrayList<>();

    @Override
    public Integer call() {
        CourseModule module = getWorkbook().getModule(moduleNumber);
        return runService(
                DemoSubprocess.class,
                module,
                subprocess -> subprocess.getModuleId().equals(module.getNumber()),
                (subprocess, context) -> subprocess.run(arguments, context));
    }
}
