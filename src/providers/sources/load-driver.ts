import { StepError } from "../../runtime/errors.ts";

/** Loads a package that only one kind of source needs. */
export async function loadDriver<Module>(name: string, load: () => Promise<Module>): Promise<Module> {
  try {
    return await load();
  } catch (error) {
    const { code, cause } = error as NodeJS.ErrnoException;
    const codes = [code, (cause as NodeJS.ErrnoException | undefined)?.code];
    if (!codes.some((each) => each?.endsWith("MODULE_NOT_FOUND"))) throw error;
    throw new StepError(`Its driver is not installed. Run: npm install ${name}`, { code: "missing_setting" });
  }
}
