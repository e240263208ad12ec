import { mkdirSync } from "node:fs";
import Database from "libsql";

/** The folder of the shops' database and of Belay's journal. */
export const dataFolder = process.env.STOREFRONT_DATA ?? ".belay";

let opened: Database.Database | undefined;

/** The shops' own data. It is opened on first use, so that building the app creates nothing. */
export function database(): Database.Database {
  if (opened) return opened;
  mkdirSync(dataFolder, { recursive: true });
  opened = new Database(`${dataFolder}/shops.db`, { timeout: 5000 });
  opened.exec(`
    CREATE TABLE IF NOT EXISTS sign_ins (token TEXT PRIMARY KEY, shop TEXT, account TEXT);
    CREATE TABLE IF NOT EXISTS refunds (key TEXT, shop TEXT, order_id INTEGER, cents INTEGER);
    CREATE TABLE IF NOT EXISTS orders (shop TEXT, id INTEGER, customer TEXT, item TEXT, cents INTEGER, PRIMARY KEY (shop, id));
    INSERT OR IGNORE INTO orders VALUES
      ('lamps', 1, 'customer-1', 'a floor lamp', 24000),
      ('lamps', 2, 'customer-1', 'two bulbs', 1200),
      ('lamps', 3, 'customer-2', 'a desk lamp', 4900),
      ('bikes', 1, 'customer-1', 'a city bike', 65000),
      ('bikes', 2, 'customer-2', 'a bell', 900);`);
  return opened;
}
