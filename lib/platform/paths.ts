// Paths inside cai use forward slashes on every system.
import { isAbsolute, relative as absoluteRoute } from "pathe";

export { basename, dirname, extname, isAbsolute, join, normalize, resolve } from "pathe";

/** The route between two absolute paths, or between two repository paths. The current folder plays no part. */
export function relative(from: string, to: string): string {
  return isAbsolute(from) ? absoluteRoute(from, to) : absoluteRoute(`/${from}`, `/${to}`);
}

/** Whether `path` is `folder` or lies below it. Both are absolute. */
export function isInside(folder: string, path: string): boolean {
  const route = relative(folder, path);
  return route !== ".." && !route.startsWith("../") && !isAbsolute(route);
}

/** The same, and much quicker, for two paths in normal form. Among repository paths `"."` is the root. */
export function isUnder(folder: string, path: string): boolean {
  return folder === "." || path === folder ||
    (path.startsWith(folder) && (path[folder.length] === "/" || folder.endsWith("/")));
}

/** The folders above `path`, the closest first. */
export function ancestorsOf(path: string): string[] {
  const folders: string[] = [];
  for (let end = path.lastIndexOf("/"); end > 0; end = path.lastIndexOf("/", end - 1)) folders.push(path.slice(0, end));
  return path === "." ? [] : [...folders, "."];
}
