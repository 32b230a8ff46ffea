// npm's `prepare` script, which builds the package for `npm pack` and for an install from a git URL.
import { spawnSync } from "node:child_process";
import which from "which";
import manifest from "../package.json" with { type: "json" };

/** The Makefile would install a missing C linker for the whole system, which `npm install` must not do. */
const REQUIRED_PROGRAMS = ["cargo", "cc", "make", "bash", "perl"];

function exitWithAlternatives(problem: string): never {
  const { name, version } = manifest;
  console.error(`${name} cannot be built from source here: ${problem}.
Install the built package instead, which needs only Node.js. Either download the tarball of a release:
  npm install ./${name}-${version}.tgz
or add the release's built tag to the git URL:
  npm install <git URL>#built-v${version}
With Rust (https://rustup.rs), make and a C linker, \`npm pack\` in a clone builds that tarball.`);
  process.exit(1);
}

const missingPrograms = REQUIRED_PROGRAMS.filter((name) => !which.sync(name, { nothrow: true }));
if (missingPrograms.length > 0) exitWithAlternatives(`PATH has no ${missingPrograms.join(", ")}`);

// Standard output belongs to npm, which prints the tarball's name or JSON there.
const { status } = spawnSync("make", ["--jobs", "package"], { stdio: ["ignore", process.stderr, "inherit"] });
if (status !== 0) exitWithAlternatives("`make package` failed, with the output above");
