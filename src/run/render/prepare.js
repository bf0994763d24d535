// Runs in each page before its own scripts. Time in the page is virtual, and no frames are drawn
// meanwhile, so whatever waits for a frame or for a visitor's scrolling is driven by timers here.
(() => {
    const SCROLL_TIMES = [1000, 2000, 3000];
    const INSTANT = /** @type {ScrollBehavior} */ ("instant");
    const later = setTimeout.bind(window);

    // A page reads the same whichever page the tab showed before it.
    for (const storage of [localStorage, sessionStorage])
        storage.clear();
    window.name = "";
    history.back = history.forward = history.go = window.close = () => {};

    window.requestAnimationFrame = (callback) => later(() => callback(performance.now()), 16);
    window.cancelAnimationFrame = clearTimeout.bind(window);
    window.requestIdleCallback = (callback) =>
        later(() => callback({didTimeout: false, timeRemaining: () => 50}), 1);
    window.cancelIdleCallback = clearTimeout.bind(window);

    // docsify's search would load the whole site for each page, to index it.
    document.addEventListener("DOMContentLoaded", () => {
        const settings = Reflect.get(window, "$docsify");
        if (settings instanceof Object)
            settings.search = [];
    });

    const send = fetch;

    /**
     * A POST is sent only once the page reads the reply: until then it may as well be a report.
     * @param {Request} request
     */
    function replyOnDemand(request) {
        /** @param {ReadableStreamDefaultController} body */
        async function pull(body) {
            const response = await send(request);
            if (!response.ok)
                throw new TypeError("Failed to fetch");
            body.enqueue(new Uint8Array(await response.arrayBuffer()));
            body.close();
        }
        return new Response(new ReadableStream({pull}, {highWaterMark: 0}),
                            {headers: {"Content-Type": "application/json"}});
    }

    // A request that is meant to outlive its page, or whose reply cannot be read, is a beacon.
    window.fetch = async (resource, options) => {
        const request = new Request(resource, options);
        if (request.keepalive || request.mode === "no-cors")
            throw new TypeError("Failed to fetch");
        return request.method === "POST" ? replyOnDemand(request) : send(request);
    };

    // Each observed element comes into view once, at the next scroll.
    const observers = new Set();
    window.IntersectionObserver = class extends IntersectionObserver {
        #callback;
        /** @type {Set<Element>} */
        #unseen = new Set();
        /**
     * @param {IntersectionObserverCallback} callback
     * @param {IntersectionObserverInit} [options]
     */
        constructor(callback, options) {
            super(callback, options);
            this.#callback = callback;
        }
        /** @param {Element} target */
        observe(target) {
            this.#unseen.add(target);
            observers.add(this);
        }
        /** @param {Element} target */
        unobserve(target) {
            this.#unseen.delete(target);
        }
        disconnect() {
            this.#unseen.clear();
        }
        revealAll() {
            const entries = [...this.#unseen].map(entryFor);
            this.#unseen.clear();
            if (entries.length > 0)
                this.#callback(entries, this);
        }
    };

    /** @param {Element} target */
    function entryFor(target) {
        const box = target.getBoundingClientRect();
        return {
            target,
            time: performance.now(),
            isIntersecting: true,
            intersectionRatio: 1,
            boundingClientRect: box,
            intersectionRect: box,
            rootBounds: box,
        };
    }

    // A list may scroll by itself, inside a page that does not.
    /** @type {Set<Element>} */
    const scrollers = new Set();
    /** @param {Parameters<EventTarget["addEventListener"]>} rest */
    Element.prototype.addEventListener = function(...rest) {
        if (rest[0] === "scroll")
            scrollers.add(this);
        EventTarget.prototype.addEventListener.apply(this, rest);
    };

    /** @param {Element} element */
    function scrollWithin(element) {
        element.scrollTo({top: element.scrollHeight, behavior: INSTANT});
        element.dispatchEvent(new Event("scroll"));
    }

    function scrollToEnd() {
        [...scrollers].forEach(scrollWithin);
        for (const observer of observers)
            later(() => observer.revealAll());
        scrollTo({top: document.documentElement?.scrollHeight, behavior: INSTANT});
        document.dispatchEvent(new Event("scroll", {bubbles: true}));
    }
    later(() => Reflect.set(window, Symbol.for("address before scrolling"), location.href),
          SCROLL_TIMES[0]);
    for (const time of SCROLL_TIMES)
        later(scrollToEnd, time);
})();
