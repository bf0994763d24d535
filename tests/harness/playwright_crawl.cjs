// Crawls one origin with Playwright, a new tab for each page: see script_apps.py.
const [playwright, executablePath, start, wait] = process.argv.slice(2);

// Drops what is only a place in a page: "#usage", or docsify's "#/guide?id=usage".
const pageOf = (href) => href.replace(/\?id=.*/, "").replace(/#(\/?|[^/].*)$/, "");

async function visit(context, url) {
  const tab = await context.newPage();
  const response = await tab.goto(url, { waitUntil: wait === "idle" ? "networkidle" : "load" });
  if (response.ok()) await tab.waitForSelector("main h1");
  const [title, heading, links] = await tab.evaluate(() => [
    document.title,
    document.querySelector("main h1")?.textContent,
    [...document.links].map((link) => link.href),
  ]);
  await tab.close();
  // A route has no status of its own: this is how docsify says that it lacks one.
  const status = heading === "404 - Not found" ? 404 : response.status();
  return { outcome: [status, status === 200 ? title : null], links };
}

(async () => {
  const args = [`--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE ${new URL(start).hostname}`];
  const browser = await require(playwright).chromium.launch({ executablePath, args });
  const context = await browser.newContext();
  const urls = new Set([start]);
  const found = {};
  for (const url of urls) {
    const { outcome, links } = await visit(context, url);
    found[url] = outcome;
    for (const link of links) if (link.startsWith(start)) urls.add(pageOf(link));
  }
  await browser.close();
  console.log(JSON.stringify(found));
})();
